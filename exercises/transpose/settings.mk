transpose.libraries := -lcublas
