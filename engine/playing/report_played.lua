-- Runs inside mpv. It appends each stretch of film that was really played to a file, which progress.py reads.
-- A file, unlike a socket, is the same on every system, and keeps growing after Matinee has quit.

local utils = require("mp.utils")

local REPORT_SECONDS = 1
local report_path = os.getenv("MATINEE_PLAYED_FILE")
local resume_at = os.getenv("MATINEE_RESUME_AT")

-- The stretch that has not been reported yet. `start` is nil during a seek, and between files.
local path, length, start, position
local is_holding = false

local function append(line)
    -- Matinee removes the file's folder once it has logged the film.
    local file = io.open(report_path, "a")
    if file then
        file:write("\n" .. line)
        file:close()
    end
end

local function report()
    if start and length and position > start then
        append(utils.format_json({ path = path, length = length, start = start, stop = position, time = os.time() }))
        start = position
    end
end

local function advance(_, now)
    if start and now then
        position, length = now, mp.get_property_number("duration") or length
    end
end

local function interrupt()
    report()
    start = nil
end

mp.add_hook("on_load", 50, function()
    path, length = mp.get_property("path"), nil
    -- Only the first part that is played resumes, and a start that the person asked for comes first.
    if resume_at and mp.get_property("options/start") == "none" then
        mp.set_property("file-local-options/start", resume_at)
    end
end)

mp.register_event("file-loaded", function()
    resume_at = nil
end)

-- mpv does not wait for scripts to handle events, so at a high speed the start would be missed without this pause.
mp.add_hook("on_preloaded", 50, function()
    if not mp.get_property_bool("pause") then
        is_holding = true
        mp.set_property_bool("pause", true)
    end
end)

mp.register_event("playback-restart", function()
    interrupt()
    start, length = mp.get_property_number("time-pos"), mp.get_property_number("duration")
    position = start
    if is_holding then
        is_holding = false
        mp.set_property_bool("pause", false)
    end
end)

mp.add_hook("on_unload", 50, function()
    advance(nil, mp.get_property_number("time-pos"))
    interrupt()
end)

mp.register_event("seek", interrupt)
mp.observe_property("time-pos", "number", advance)
mp.add_periodic_timer(REPORT_SECONDS, report)
append("") -- shows that this mpv can run the script
