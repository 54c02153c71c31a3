import { lua } from "./base.ts";

/** The commonest change by far, a running job's removal, for a whole exchange in three commands. */
export const settles = lua`
local function settle(ids, runs, conflicts)
  local marks, removed, isRemoved, position = getMany(RUNNING, ids), {}, {}, 0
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
  callInChunks('HDEL', RUNNING, removed)
  callInChunks('HDEL', JOBS, removed)
end
`;

/** Any other change. */
export const changes = lua`
-- Returns a running job's mark or any other job as stored, if it is the version named.
local function findVersion(id, state, stamp)
  if state == 'running' then
    local mark = call('HGET', RUNNING, id)
    return mark and startsWith(mark, stamp .. '\0') and mark
  end
  if state == 'ready' and call('HEXISTS', RUNNING, id) == 1 then return false end
  local job = call('HGET', JOBS, id)
  return job and startsWith(job, state .. '\0' .. stamp .. '\0') and job
end

local function leaveState(id, state, version)
  if state == 'running' then
    call('HDEL', RUNNING, id)
    claimChanges[version] = (claimChanges[version] or 0) - 1
  else
    local owner, at, queue, place = describe(version)
    call('ZREM', PREFIX .. state, groupOf(state, owner, at, queue) .. '\0' .. place)
    count(state, queue, -1)
  end
end

local function applyChange(change, stamp)
  for _, write in ipairs(change.records) do
    local record = call('HGET', RECORDS, write.key)
    if (isLive(record) and firstField(record)) ~= write.stamp then return false end
  end
  for _, ref in ipairs(change.keep) do
    if not findVersion(unpack(ref)) then return false end
  end
  local versions, ids = {}, {}
  for index, ref in ipairs(change.leave) do
    versions[index], ids[index] = findVersion(unpack(ref)), ref[1]
    if not versions[index] then return false end
  end

  for _, write in ipairs(change.records) do
    if write.value then putRecord(write.key, ARGV[write.value], write.ttl, stamp) end
    if write.value == false then deleteRecords({ write.key }) end
  end
  for index, ref in ipairs(change.leave) do leaveState(ref[1], ref[2], versions[index]) end
  callInChunks('HDEL', JOBS, ids)
  writeJobs(change.runs, stamp)
  return true
end
`;
