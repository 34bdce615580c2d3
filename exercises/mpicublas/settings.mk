mpicublas.ranks := 4
mpicublas.libraries := -lcublas
