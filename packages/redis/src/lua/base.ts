/** Keeps backslashes for Lua. */
export const lua = String.raw;

/**
 * The keys and the clock. See docs/redis.md for the layout.
 *
 * Lua's own `<` on strings follows the server's locale, and its `..` rounds large numbers, so no script relies on either.
 */
export const base = lua`
local call, find, sub, match, format = redis.call, string.find, string.sub, string.match, string.format
local PREFIX = KEYS[1]
local JOBS = PREFIX .. 'jobs'
local time = call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
local nowText = format('%d', now)

-- unpack fails near 8,000 values. This is even, so that pairs stay together.
local CHUNK = 4000

local function callInChunks(command, key, list)
  for first = 1, #list, CHUNK do
    call(command, key, unpack(list, first, math.min(first + CHUNK - 1, #list)))
  end
end
`;

/** Looking things up, and taking apart what format.ts describes. */
export const lookups = lua`
local MARKS, CLAIMS = PREFIX .. 'marks', PREFIX .. 'claims'
-- What one script reads of a listing, at most. The first also bounds what it promotes.
local MOST_JOBS, MOST_BYTES = 2000, 16 * 1024 * 1024

local function getMany(key, fields)
  if #fields == 0 then return {} end
  local values = call('HMGET', key, unpack(fields, 1, math.min(CHUNK, #fields)))
  for index = CHUNK + 1, #fields do values[index] = call('HGET', key, fields[index]) end
  return values
end

local function range(key, from, to, limit)
  return call('ZRANGEBYLEX', key, from, to, 'LIMIT', '0', limit)
end

local function startsWith(text, start)
  return sub(text, 1, #start) == start
end

local function firstField(text)
  return sub(text, 1, find(text, '\0', 1, true) - 1)
end

local function idOf(member)
  return sub(member, find(member, '\0', 1, true) + 27, -9)
end

-- Returns a stored job's owner, time, queue and place, and where its time starts.
local function describe(job)
  local owner, start, at, queue, place = match(job, '^%Z*%z%Z*%z(%Z*)%z()(%Z*)%z(%Z*)%z(%Z*%z.......)')
  return owner, tonumber(at), queue, place, start
end
`;
