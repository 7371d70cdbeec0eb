-- Gives every batch job a run time, so that backfill can plan, and refuses very long ones.
--   qconf -mattr global submit_hook lua:/PATH/run-time.lua global

local HOUR = 3600
local DEFAULT = 8 * HOUR
local LONGEST = 14 * 24 * HOUR

function submit(job)
    if job.interactive then
        return
    end
    if not job.requests.h_rt then
        job.requests.h_rt = DEFAULT
        job:tell("no -l h_rt was given, so the job may run for 8 hours")
    elseif job.requests.h_rt > LONGEST then
        job:reject("h_rt may be 14 days at most")
    end
end
