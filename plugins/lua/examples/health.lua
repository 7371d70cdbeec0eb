-- Takes a host out of service if a file system is missing or hangs, and sends the job elsewhere.
--   qconf -mattr global prolog lua:/PATH/health.lua global

local NEEDED = { "/home", "/tools" }
local PATIENCE_SECONDS = 5

function prolog(job)
    for _, path in ipairs(NEEDED) do
        -- A command can be given up on when a file server hangs; io.open cannot.
        if job:run({ "test", "-d", path }, PATIENCE_SECONDS) ~= 0 then
            job:disable_host(path .. " is missing")
            job:requeue(path .. " is missing on " .. job.host)
        end
    end
end
