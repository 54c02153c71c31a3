import { lua } from "./base.ts";

/** The commonest change by far, a running job's removal, for a whole exchange in three commands. */
export const settles = lua`
local function settle(ids, runs, conflicts)
  local marks, removed, isRemoved, position = getMany(MARKS, ids), {}, {}, 0
  local size = 0
  for _, run in ipairs(runs) do
    local start, current = run[1] .. '\0', nil
    for change = run[2], run[3] do
      position = position + 1
      local id, mark = ids[position], marks[position]
      if mark and not isRemoved[id] and (mark == current or startsWith(mark, start)) then
        current, size = mark, size + 1
        removed[size], isRemoved[id] = id, true
        claimChanges[mark] = (claimChanges[mark] or 0) - 1
      else
        conflicts[#conflicts + 1] = change
      end
    end
  end
  callInChunks('HDEL', MARKS, removed)
  callInChunks('HDEL', JOBS, removed)
end
`;

/** Any other changes. All are judged first, and then written together. */
export const changes = lua`
local function getByName(key, names)
  local values = {}
  for index, value in ipairs(getMany(key, names)) do values[names[index]] = value end
  return values
end

-- Adds to runs the jobs that are to be written.
local function applyChanges(changes, stamp, runs, conflicts)
  local NONE, ids, keys = {}, {}, {}
  for _, change in ipairs(changes) do
    for _, ref in ipairs(change.jobs or NONE) do ids[#ids + 1] = ref[1] end
    for _, write in ipairs(change.records or NONE) do keys[#keys + 1] = write[1] end
  end
  local marks, stamps = getByName(MARKS, ids), getByName(RECORDS, keys)
  for key, record in pairs(stamps) do stamps[key] = isLive(record) and firstField(record) end
  local members, queues, hasLeft, left, unmarked, unlisted, written = {}, {}, {}, {}, {}, {}, {}

  local function isCurrent(id, state, expected)
    local mark = marks[id]
    if hasLeft[id] then return false end
    if state == 'running' then return mark and startsWith(mark, expected .. '\0') end
    if mark and (state ~= 'ready' or mark ~= expected) then return false end
    local job = call('HGET', JOBS, id)
    if not mark and not (job and startsWith(job, state .. '\0' .. expected .. '\0')) then return false end
    local owner, at, queue, place = describe(job)
    members[id], queues[id] = groupOf(state, owner, at, queue) .. '\0' .. place, queue
    return true
  end

  local function holds(change)
    for _, write in ipairs(change.records or NONE) do
      if stamps[write[1]] ~= write[2] then return false end
    end
    for _, ref in ipairs(change.jobs or NONE) do
      if not isCurrent(ref[1], ref[2], ref[3]) then return false end
    end
    return true
  end

  local function leave(id, state)
    local mark = marks[id]
    left[#left + 1], hasLeft[id] = id, true
    if mark then unmarked[#unmarked + 1] = id end
    if state == 'running' then
      claimChanges[mark] = (claimChanges[mark] or 0) - 1
    else
      unlisted[state] = unlisted[state] or {}
      table.insert(unlisted[state], members[id])
      count(state, queues[id], -1)
    end
  end

  for _, change in ipairs(changes) do
    if holds(change) then
      for _, write in ipairs(change.records or NONE) do
        if write[3] ~= nil then written[write[1]], stamps[write[1]] = write, write[3] and stamp end
      end
      for index = 1, change.leaving do leave(unpack(change.jobs[index])) end
      for _, run in ipairs(change.runs or NONE) do runs[#runs + 1] = run end
    else
      conflicts[#conflicts + 1] = change.index
    end
  end
  if keys[1] then writeRecords(written, stamp) end
  callInChunks('HDEL', MARKS, unmarked)
  callInChunks('HDEL', JOBS, left)
  for state, list in pairs(unlisted) do callInChunks('ZREM', PREFIX .. state, list) end
end
`;
