-- Ends a job as LSF does: SIGINT, then SIGTERM, then SIGKILL, with a pause after each.
--   qconf -mattr queue terminate_method lua:/PATH/terminate.lua all.q

local PAUSE_SECONDS = 10

function terminate(job)
    for _, signal in ipairs({ "INT", "TERM" }) do
        job:signal(signal)
        if job:wait(PAUSE_SECONDS) then
            return
        end
    end
    job:signal("KILL")
end
