memcopy3.scaling := weak
