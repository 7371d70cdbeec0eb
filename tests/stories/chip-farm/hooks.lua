-- Every job is charged to a project, and has an end.
function submit(job)
    if not job.project then
        job:reject("name your project with -P")
    end
    if not job.requests.h_rt then
        job.requests.h_rt = "8:00:00"
    end
end

-- The tools find their project's libraries by this.
function prolog(job)
    job.env.CELL_LIBRARY = "/libraries/" .. job.project
end
