import { lua } from "./base.ts";

/** Totals and claims are gathered while a script runs, and written once by `closeBooks`. */
export const books = lua`
local countChanges, claimChanges, newClaims = {}, {}, {}

-- Ready jobs are counted from their index.
local function count(state, queue, change)
  if state == 'ready' then return end
  local field = state .. '\0' .. queue
  countChanges[field] = (countChanges[field] or 0) + change
end

local function startRunning(stamp, owner, queue, ids)
  local mark = stamp .. '\0' .. owner .. '\0' .. queue
  local claimed, fields = newClaims[mark] or {}, {}
  local before = #claimed
  for index = 1, #ids do
    local id = ids[index]
    claimed[before + index], fields[2 * index - 1], fields[2 * index] = id, id, mark
  end
  callInChunks('HSET', MARKS, fields)
  newClaims[mark] = claimed
  claimChanges[mark] = (claimChanges[mark] or 0) + #ids
end

local function closeBooks()
  local function reachesZero(key, field, change)
    return call('HINCRBY', PREFIX .. key, field, change) == 0 and call('HDEL', PREFIX .. key, field)
  end
  for mark, ids in pairs(newClaims) do call('ZADD', CLAIMS, '0', mark .. '\0' .. cjson.encode(ids)) end
  for mark, change in pairs(claimChanges) do
    count('running', match(mark, '^%Z*%z%Z*%z(.*)'), change)
    if reachesZero('claim-sizes', mark, change) then
      call('ZREMRANGEBYLEX', CLAIMS, '[' .. mark .. '\0', '(' .. mark .. '\1')
    end
  end
  for field, change in pairs(countChanges) do
    if change ~= 0 then reachesZero('counts', field, change) end
  end
end
`;

/** Stores the jobs of some runs (see plan.ts) and lists each in its state's index. */
export const writes = lua`
local function groupOf(state, owner, at, queue)
  return state == 'ready' and queue or state == 'blocked' and owner or format('%016d', at) .. queue
end

-- Returns the new members of each state's index.
local function writeJobs(runs, stamp)
  local fields, size, indexes = {}, 0, {}
  for _, run in ipairs(runs) do
    local state, owner, queue, at, delay, first, last = unpack(run)
    at = at or now + delay
    local head = state .. '\0' .. stamp .. '\0' .. owner .. '\0' .. format('%d', at) .. '\0'
    local group, idStart = groupOf(state, owner, at, queue), #queue + 28
    local ids, members = state == 'running' and {}, indexes[state] or {}
    local listed = #members
    for position = first, last do
      local entry = ARGV[position]
      local idEnd = find(entry, '\0', idStart, true)
      local id = sub(entry, idStart, idEnd - 1)
      fields[size + 1], fields[size + 2], size = id, head .. entry, size + 2
      if ids then
        ids[#ids + 1] = id
      else
        local member = group == queue and sub(entry, 1, idEnd + 7) or group .. sub(entry, #queue + 1, idEnd + 7)
        members[listed + 1], members[listed + 2], listed = '0', member, listed + 2
      end
    end
    if ids then
      startRunning(stamp, owner, queue, ids)
    else
      indexes[state] = members
      count(state, queue, last - first + 1)
    end
  end
  callInChunks('HSET', JOBS, fields)
  for state, members in pairs(indexes) do callInChunks('ZADD', PREFIX .. state, members) end
  return indexes
end
`;
