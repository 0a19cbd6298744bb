"""What a results folder holds, and how it is written, named and found again.

A results folder holds, besides the published files:

    results.json      which stored folders make up the last finished run; written last
    store/inputs/     the inputs as they were read, so that jobs never open a user's files
    store/RULE/JOB/   one job's tables and scores, and genefunc.json with their checksums
    store/plan.json   the jobs of the current study
    downloads/        inputs fetched from URLs, and downloads.json with their checksums
    logs/             each job's output, time and memory
    .genefunc-*       the lock, the running process, and the published files' checksums

A job's name ends in a digest of its inputs' content, its settings and the code that its stage
imports, less comments and docstrings. So a folder that exists is up to date, whatever the time
stamps say. Within a job each term has a key of the same kind, and only terms with a new key are
computed. Files of unchanged scores, and the report's data, are shared by hard links.
"""
