# Lines that make sense only at a desk must not stop a run.
local({
  desk <- attach(NULL, name = "referee")
  desk$install.packages <- function(...) message("Skipped install.packages: there is no network.")
  desk$View <- function(...) invisible(NULL)
  # R attaches utils after this file, in front of these. Move them ahead of it again.
  setHook(packageEvent("utils", "attach"), function(...) {
    detach("referee")
    attach(desk, name = "referee", warn.conflicts = FALSE)
  })
})
options(warn = 1)
