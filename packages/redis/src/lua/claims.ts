import { lua } from "./base.ts";

/** Like a claim, a promotion only marks a job, so its cost does not grow with the payload. */
export const promotion = lua`
local SCHEDULED, READY = PREFIX .. 'scheduled', PREFIX .. 'ready'

local function nextDue()
  local member = range(SCHEDULED, '-', '+', '1')[1]
  return member and tonumber(sub(member, 1, 16)) or false
end

-- Returns when the next scheduled job is due.
local function promote(stamp)
  local dueAt = nextDue()
  if not dueAt or dueAt > now then return dueAt end
  local due, fields, members, totals = range(SCHEDULED, '-', format('(%016d', now + 1), MOST_JOBS), {}, {}, {}
  for index = 1, #due do
    local member, slot = sub(due[index], 17), 2 * index
    local queueEnd = find(member, '\0', 1, true)
    local queue = sub(member, 1, queueEnd - 1)
    fields[slot - 1] = sub(member, queueEnd + 27, -9)
    fields[slot] = stamp
    members[slot - 1] = '0'
    members[slot] = member
    totals[queue] = (totals[queue] or 0) + 1
  end
  for queue, total in pairs(totals) do count('scheduled', queue, -total) end
  call('ZREMRANGEBYRANK', SCHEDULED, '0', #due - 1)
  callInChunks('HSET', MARKS, fields)
  callInChunks('ZADD', READY, members)
  return nextDue()
end
`;

/** A heap of sources, each a queue and some of its first members, with the one whose turn it is on top. */
export const turns = lua`
local function readTurn(source)
  local member, start = source.members[source.position], #source.queue + 2
  source.priority = tonumber(sub(member, start, start + 9))
  source.rank = tonumber(sub(member, start + 10, start + 25))
end

local function goesBefore(a, b)
  if a.priority ~= b.priority then return a.priority < b.priority end
  if a.rank ~= b.rank then return a.rank < b.rank end
  local mine, theirs = idOf(a.members[a.position]), idOf(b.members[b.position])
  for index = 1, #mine do
    local difference = string.byte(mine, index) - (string.byte(theirs, index) or 0)
    if difference ~= 0 then return difference < 0 end
  end
  return true
end

local function sink(heap, parent)
  while 2 * parent <= #heap do
    local child = 2 * parent
    if heap[child + 1] and goesBefore(heap[child + 1], heap[child]) then child = child + 1 end
    if goesBefore(heap[parent], heap[child]) then return end
    heap[parent], heap[child], parent = heap[child], heap[parent], child
  end
end

local function heapOf(sources)
  local heap = {}
  for index, source in ipairs(sources) do
    heap[index] = source
    readTurn(source)
  end
  for parent = math.floor(#heap / 2), 1, -1 do sink(heap, parent) end
  return heap
end
`;

/** A claim leaves the stored job as it is, so that no payload is written twice: a mark in MARKS overrides it. */
export const claims = lua`
local function isAnyReady(queues)
  for queue in string.gmatch(queues, '%Z+') do
    if range(READY, '[' .. queue .. '\0', '(' .. queue .. '\1', '1')[1] then return true end
  end
  return false
end

-- Returns the jobs taken, and whether their size stopped it.
local function claimJobs(claim)
  local ids, taken, room, isExcepted = {}, 0, claim.maxSize, {}
  local isFull = false
  for _, queue in ipairs(claim.except) do isExcepted[queue] = true end
  -- After a queue's name: the first text past the members that may be taken.
  local beyond = claim.maxPriority and '\0' .. format('%010d', claim.maxPriority + 2 ^ 31 + 1) or '\1'

  -- Serves the sources as if they were one queue.
  local function serve(sources, enough)
    local heap = heapOf(sources)
    while heap[1] and taken < enough and not isFull do
      local source, isAlone = heap[1], not heap[2]
      local members, own, idStart = source.members, source.ids, #source.queue + 28
      local position, owned = source.position, #own
      repeat
        local member = members[position]
        local id = sub(member, idStart, -9)
        taken, owned, position, room = taken + 1, owned + 1, position + 1, room - sub(member, -7)
        ids[taken], own[owned], isFull = id, id, room <= 0
      until not isAlone or not members[position] or taken == enough or isFull
      source.last, source.position = members[position - 1], position
      if not members[position] and taken < enough then
        local wanted = isAlone and enough - taken or math.min(enough - taken, 4 * #members)
        source.members, source.position = range(READY, '(' .. source.last, '(' .. source.queue .. beyond, wanted), 1
      end
      if source.members[source.position] then
        readTurn(source)
      else
        heap[1] = heap[#heap]
        heap[#heap] = nil
      end
      sink(heap, 1)
    end
    for _, source in ipairs(sources) do
      if source.last then
        call('ZREMRANGEBYLEX', READY, '[' .. source.queue .. '\0', '[' .. source.last)
        startRunning(claim.stamp, claim.worker, source.queue, source.ids)
      end
    end
  end

  for _, pick in ipairs(claim.picks) do
    local enough, merged = math.min(claim.limit, taken + pick.limit), {}
    local start = sub(pick.pattern, -1) == '*' and sub(pick.pattern, 1, -2) or pick.pattern .. '\0'
    local from = '[' .. start
    while taken < enough and not isFull do
      local members = range(READY, from, '(' .. start .. '\255', '1')
      if not members[1] then break end
      local source = { queue = firstField(members[1]), members = members, position = 1, ids = {} }
      if claim.maxPriority then source.members = range(READY, '[' .. members[1], '(' .. source.queue .. beyond, '1') end
      if source.members[1] and not isExcepted[source.queue] then
        if start == '' then merged[#merged + 1] = source else serve({ source }, enough) end
      end
      from = '[' .. source.queue .. '\1'
    end
    serve(merged, enough)
  end
  return getMany(JOBS, ids), isFull
end
`;

/** CLAIMS has one member for each mark, with the ids that got it. Some may have moved on since. */
export const claimReads = lua`
local function openClaim(member)
  local mark, start = match(member, '^(%Z*%z%Z*%z%Z*)%z()')
  local ids = cjson.decode(sub(member, start))
  return mark, ids, getMany(MARKS, ids)
end
`;
