-- Sends each project's jobs to its own queue, whatever they ask for.
--   qconf -mattr global submit_hook lua:/PATH/route.lua global

local QUEUES = { tapeout = "high.q", regression = "low.q" }

function submit(job)
    local queue = QUEUES[job.project]
    if queue then
        job.queues = { queue }
    end
end
