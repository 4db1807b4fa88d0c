-- A smallest problem for each known issue of matmul.lua. It is a part of regressions.lua.
provokes_known_issues()
