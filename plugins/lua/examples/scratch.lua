-- Gives each task a directory of its own in $SCRATCH, and removes it however the task ends.
--   qconf -mattr queue prolog lua:/PATH/scratch.lua all.q
--   qconf -mattr queue epilog lua:/PATH/scratch.lua all.q

-- Only root may write here, so that nobody can put a link where a directory is about to be.
local BASE = "/scratch/jobs"

local function directory_of(job)
    return string.format("%s/%d.%d", BASE, job.id, job.task or 0)
end

function prolog(job)
    local directory = directory_of(job)
    local status, output = job:run({ "install", "-d", "-m", "700", "-o", job.uid, "-g", job.gid, directory })
    if status ~= 0 then
        error(output)
    end
    job.env.SCRATCH = directory
end

function epilog(job)
    local status, output = job:run({ "rm", "-rf", "--one-file-system", directory_of(job) })
    if status ~= 0 then
        job:log("the scratch directory stays: " .. output)
    end
end
