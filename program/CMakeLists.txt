proviso_library(program FOLDERS analysis LINK proviso::solver)
