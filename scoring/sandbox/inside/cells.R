# Runs a notebook's cells in order. Each argument is a file that holds one cell.
local({
  for (path in normalizePath(commandArgs(trailingOnly = TRUE))) {
    cell <- basename(path)
    tryCatch(
      source(
        exprs = parse(text = readLines(path, warn = FALSE), srcfile = cell),
        print.eval = TRUE, echo = FALSE, spaced = FALSE
      ),
      error = function(error) {
        call <- conditionCall(error)
        where <- if (is.null(call)) "" else paste0(", in ", deparse(call)[1])
        message("Error in ", cell, where, ": ", conditionMessage(error))
        quit(save = "no", status = 1)
      }
    )
  }
})
