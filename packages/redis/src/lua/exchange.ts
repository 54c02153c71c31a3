import { script } from "../script.ts";
import { base, lookups, lua } from "./base.ts";
import { changes, settles } from "./changes.ts";
import { claimReads, claims, promotion, turns } from "./claims.ts";
import { recordReads, recordWrites } from "./records.ts";
import { books, writes } from "./writes.ts";

/** A sender's receipt is its last number, that exchange's time, and its conflicts. */
const readReceipt = lua`
local RECEIPTS, KEEP_RECEIPTS = PREFIX .. 'receipts', 25 * 60 * 60 * 1000
local sender, number, stamp, arrivals = ARGV[1], tonumber(ARGV[2]), ARGV[3], ARGV[4]
local receipt = call('HGET', RECEIPTS, sender)
local lastNumber = receipt and tonumber(match(receipt, '^%d+'))
if receipt and number < lastNumber then return false end
local isResend, conflictList = number == lastNumber, ''
`;

const finish = lua`
if not receipt then
  -- Each new sender clears away several old ones.
  local sample = call('HRANDFIELD', RECEIPTS, 20, 'WITHVALUES')
  for index = 1, #sample, 2 do
    local writtenAt = tonumber(match(sample[index + 1], ' (%d+)'))
    if writtenAt + KEEP_RECEIPTS < now then call('HDEL', RECEIPTS, sample[index]) end
  end
end
call('HSET', RECEIPTS, sender, ARGV[2] .. ' ' .. nowText .. ' ' .. conflictList)
-- A user may lack the right to the channel. Polling covers that.
if arrivals ~= '' then redis.pcall('PUBLISH', PREFIX .. 'wake', arrivals) end
`;

/** What `writeJobs` does for one run of ready jobs, at half its cost for a single job. */
const enqueue = lua`
if isResend then return now end
local head = 'ready\0' .. stamp .. '\0\0' .. nowText .. '\0'
local entries, idStart, fields, members = ARGV, #arrivals + 28, { 0, 0 }, { 0, 0 }
for position = 6, #entries do
  local entry, slot = entries[position], 2 * (position - 5)
  local idEnd = find(entry, '\0', idStart, true)
  fields[slot - 1] = sub(entry, idStart, idEnd - 1)
  fields[slot] = head .. entry
  members[slot - 1] = '0'
  members[slot] = sub(entry, 1, idEnd + 7)
end
callInChunks('HSET', JOBS, fields)
callInChunks('ZADD', PREFIX .. 'ready', members)
${finish}
return now
`;

const replay = lua`
local plan = cjson.decode(ARGV[5])
if isResend then
  local ids = {}
  if plan.claim then
    local stamp = plan.claim.stamp
    for _, member in ipairs(range(CLAIMS, '[' .. stamp .. '\0', '(' .. stamp .. '\1', -1)) do
      local mark, claimed, marks = openClaim(member)
      for index, id in ipairs(claimed) do
        if marks[index] == mark then ids[#ids + 1] = id end
      end
    end
  end
  return { now, match(receipt, '^%d+ %d+ (.*)'), getMany(JOBS, ids), readRecords(plan.observe or {}), now }
end
`;

const apply = lua`
local conflicts, claimed, nextAt = {}, {}, false
settle(plan.settled, plan.settles, conflicts)
if plan.changes then applyChanges(plan.changes, stamp, plan.adds, conflicts) end
local listed = writeJobs(plan.adds, stamp)
if plan.claim then
  nextAt = promote(stamp)
  local isFull
  claimed, isFull = claimJobs(plan.claim)
  if isFull then nextAt = now end
  -- A slot's hand-over is usually claimed at once, and would wake every worker for nothing.
  if not listed.scheduled and not isAnyReady(arrivals) then arrivals = '' end
end
closeBooks()
table.sort(conflicts)
conflictList = table.concat(conflicts, ',')
${finish}
return { now, conflictList, claimed, readRecords(plan.observe or {}), nextAt }
`;

const replaying = [base, readReceipt, lookups, recordReads, claimReads, replay];
const whole = [...replaying, books, writes, recordWrites, settles, changes, promotion, turns, claims, apply];

/** Nothing but new ready jobs for one queue. Lua makes every function anew on each run, so a short script is a quick one. */
export const ENQUEUE = script([base, readReceipt, enqueue], { needsRoom: true });
export const GROWING_EXCHANGE = script(whole, { needsRoom: true });
export const EXCHANGE = script(whole);
/** Answers only if the exchange has been applied before. */
export const REPLAY = script(replaying);
