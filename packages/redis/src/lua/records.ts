import { lua } from "./base.ts";

/** A record is stored as its stamp, time, expiry and value. No key has a TTL, so a volatile-* policy evicts none. */
export const recordReads = lua`
local RECORDS, RECORD_KEYS = PREFIX .. 'records', PREFIX .. 'record-keys'

local function isLive(record)
  if not record then return false end
  local expiresAt = tonumber(match(record, '^%Z*%z%Z*%z(%Z*)'))
  return not expiresAt or expiresAt > now
end

local function readRecords(keys)
  local found = {}
  for index, record in ipairs(getMany(RECORDS, keys)) do
    if isLive(record) then found[#found + 1] = keys[index] .. '\0' .. record end
  end
  return found
end
`;

export const recordWrites = lua`
local RECORD_EXPIRIES = PREFIX .. 'record-expiries'

local function deleteRecords(keys)
  callInChunks('HDEL', RECORDS, keys)
  callInChunks('ZREM', RECORD_KEYS, keys)
  callInChunks('ZREM', RECORD_EXPIRIES, keys)
end

local function addPair(list, first, second)
  local size = #list
  list[size + 1], list[size + 2] = first, second
end

-- Also deletes some that have expired.
local function writeRecords(writes, stamp)
  deleteRecords(call('ZRANGEBYSCORE', RECORD_EXPIRIES, '-inf', nowText, 'LIMIT', '0', MOST_JOBS))
  local deleted, fields, keys, expiring, lasting = {}, {}, {}, {}, {}
  local head = stamp .. '\0' .. nowText .. '\0'
  for key, write in pairs(writes) do
    local _, expected, value, ttl = unpack(write)
    if value then
      local expiresAt = ttl and format('%d', now + ttl) or ''
      addPair(fields, key, head .. expiresAt .. '\0' .. ARGV[value])
      -- With this exchange's own stamp, it is an earlier change here that made the record.
      if not expected or expected == stamp then addPair(keys, '0', key) end
      if ttl then addPair(expiring, expiresAt, key) else lasting[#lasting + 1] = key end
    else
      deleted[#deleted + 1] = key
    end
  end
  deleteRecords(deleted)
  callInChunks('HSET', RECORDS, fields)
  callInChunks('ZADD', RECORD_KEYS, keys)
  callInChunks('ZADD', RECORD_EXPIRIES, expiring)
  callInChunks('ZREM', RECORD_EXPIRIES, lasting)
end
`;
