mpicublas.ranks := 4
mpicublas.scaling := strong
mpicublas.libraries := -lcublas
