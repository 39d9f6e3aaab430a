module go-root-handle

go 1.24
