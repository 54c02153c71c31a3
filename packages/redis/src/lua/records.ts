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

local function putRecord(key, value, ttl, stamp)
  local expiresAt = ttl and format('%d', now + ttl) or ''
  local record = stamp .. '\0' .. nowText .. '\0' .. expiresAt .. '\0' .. value
  if call('HSET', RECORDS, key, record) == 1 then call('ZADD', RECORD_KEYS, '0', key) end
  if ttl then call('ZADD', RECORD_EXPIRIES, expiresAt, key) else call('ZREM', RECORD_EXPIRIES, key) end
end

local function deleteExpiredRecords()
  deleteRecords(call('ZRANGEBYSCORE', RECORD_EXPIRIES, '-inf', nowText, 'LIMIT', 0, MOST_JOBS))
end
`;
