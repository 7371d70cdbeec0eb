std = "lua54"
-- A hook is a global function of one of these names.
globals = {
    "submit", "prolog", "pe_start", "starter", "suspend", "resume", "terminate", "pe_stop", "epilog",
    "host_up", "host_down", "sense", "priority", "place",
}
