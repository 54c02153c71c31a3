import { randomUUID } from "node:crypto";
import { performance } from "node:perf_hooks";
import { setTimeout as sleep } from "node:timers/promises";
import {
  BackendError,
  type Claim,
  type Exchange,
  messageOf,
  type Outcome,
  RefusedError,
  type StoredJob,
} from "@jobwright/core/adapter";
import { NEWS_KEY } from "./books.ts";
import type { Broker } from "./broker.ts";
import { Claimant, merge } from "./claimant.ts";
import { alarmRefusal } from "./connect.ts";
import { announcementsOf, type Plan, planFor } from "./plan.ts";
import type { Route } from "./supply.ts";

/** An exchange, and how far it has come. Sending it again goes on from there. */
interface Attempt {
  readonly number: number;
  readonly plan: Plan;
  underWay?: Promise<Outcome>;
  /** From here on an error is no refusal, which would say that nothing was written. */
  hasWritten?: true;
  /** What the state store was asked. It must be asked the same again. */
  request?: Exchange;
  answer?: Outcome;
  /** The plain jobs that it claimed. */
  handed?: StoredJob[];
}

const RETRY_PAUSE = 250;

/** Carries out one sender's exchanges, across the queues and the state store. */
export class Sender {
  usedAt = performance.now();
  readonly #broker: Broker;
  readonly #tracksAll: boolean;
  /** The queues that this adapter has announced through the inbox. */
  readonly #announced: Set<string>;
  readonly #claimant = new Claimant();
  /** Its name to the state store. */
  #name: string;
  #last: Attempt | undefined;
  #hasCollected = false;

  constructor(name: string, broker: Broker, tracksAll: boolean, announced: Set<string>) {
    this.#name = name;
    this.#broker = broker;
    this.#tracksAll = tracksAll;
    this.#announced = announced;
  }

  exchange(exchange: Exchange): Promise<Outcome> {
    const { number } = exchange;
    this.usedAt = performance.now();
    if (this.#last && number < this.#last.number) {
      return Promise.reject(new BackendError("an exchange arrived after a later one of its sender"));
    }
    if (this.#last?.number !== number) this.#last = { number, plan: planFor(exchange, this.#broker, this.#tracksAll) };
    const attempt = this.#last;
    attempt.underWay ??= this.#run(exchange, attempt);
    return attempt.underWay;
  }

  async #run(exchange: Exchange, attempt: Attempt): Promise<Outcome> {
    try {
      return await this.#carryOut(exchange, attempt);
    } catch (error) {
      throw error instanceof RefusedError && attempt.hasWritten ? new BackendError(messageOf(error)) : error;
    } finally {
      attempt.underWay = undefined;
    }
  }

  async #carryOut(exchange: Exchange, attempt: Attempt): Promise<Outcome> {
    const { alarm, publisher, catalog, holdings } = this.#broker;
    const { plan } = attempt;
    const isPublishing = plan.parcel.unconfirmed.length > 0;
    const isStoring = plan.stored.length + plan.cancelled.length > 0;
    const isStuck = (isPublishing && publisher.isBlocked) || ((isPublishing || isStoring) && alarm.isOn);
    if (isStuck && !attempt.request && !plan.parcel.flight) throw alarmRefusal();

    if (isStoring) {
      // First into the state store as they are, so that the store alone decides whether a change applies.
      const named = plan.stored.flatMap(({ change }) => holdings.namedBy(change));
      await Promise.all(named.map((holding) => holdings.adopt(holding))).catch(this.#refuseInAlarm);
      if (plan.cancelled.length > 0) await catalog.cancel([...new Set(plan.cancelled)]).catch(this.#refuseInAlarm);
    } else this.#acknowledge(attempt);

    let outcome: Outcome;
    if (exchange.claim) outcome = await this.#claim(exchange, exchange.claim, attempt);
    else if (plan.stored.length > 0 || exchange.observe?.length) outcome = await this.#ask(exchange, attempt);
    else outcome = { now: this.#broker.now(), conflicts: [], claimed: [], records: [], nextAt: null };
    this.#acknowledge(attempt);
    if (isPublishing) await this.#publish(attempt);
    return outcome;
  }

  /** For work that is safe to repeat under another number. A refusal lets core send the rest without it. */
  readonly #refuseInAlarm = (error: unknown): never => {
    throw this.#broker.alarm.isOn ? alarmRefusal() : error;
  };

  #acknowledge(attempt: Attempt): void {
    const { holdings } = this.#broker;
    const { finished, returned } = attempt.plan;
    if (finished.length + returned.length === 0) return;
    attempt.hasWritten = true;
    for (const holding of finished.splice(0)) holdings.finish(holding);
    for (const holding of returned.splice(0)) holdings.giveBack(holding);
  }

  async #publish(attempt: Attempt): Promise<void> {
    const { publisher, catalog, supply } = this.#broker;
    const { parcel, queues, posted } = attempt.plan;
    const unannounced = [...queues].filter((queue) => !this.#announced.has(queue));
    if (unannounced.length > 0) {
      // Confirmed before the jobs are sent, so that none lies in a queue that no worker hears of.
      if (this.#broker.isOnlyProducing) await publisher.send(announcementsOf(unannounced));
      else await catalog.announce(unannounced);
      for (const queue of unannounced) this.#announced.add(queue);
      this.#broker.wake(unannounced);
    }
    const count = parcel.unconfirmed.length;
    try {
      await publisher.send(parcel);
    } finally {
      if (parcel.unconfirmed.length < count) attempt.hasWritten = true;
      for (const queue of queues) supply.stir(queue);
    }
    this.#broker.lastPosted = posted ?? this.#broker.lastPosted;
  }

  async #claim(exchange: Exchange, claim: Claim, attempt: Attempt): Promise<Outcome> {
    const broker = this.#broker;
    const { supply, catalog, adopter, alarm, books, holdings } = broker;
    const { observe = [] } = exchange;
    const isWorker = broker.isWatched;
    if (attempt.handed) {
      const outcome = attempt.request ? await this.#ask(exchange, attempt) : (this.#claimant.recall() as Outcome);
      const claimed = [...outcome.claimed, ...attempt.handed.filter((job) => holdings.find(job))];
      return { ...outcome, claimed, nextAt: attempt.handed.length > 0 ? outcome.now : outcome.nextAt };
    }
    if (!(isWorker && this.#hasCollected) && !alarm.isOn) {
      this.#hasCollected = await broker.collect();
      await catalog.refresh();
    }

    const knownQueues = catalog.queues.size;
    const route = supply.route(claim);
    try {
      const plain = await this.#gather(claim, route, isWorker);
      const version = books.version;
      const maySkip = isWorker && !attempt.request && attempt.plan.stored.length === 0;
      const hasSources = route.some((sources) => sources.length > 0);
      const skips =
        maySkip && (alarm.isOn || (hasSources && this.#claimant.canSkipStore(claim, observe, plain, version)));
      const outcome = (skips && this.#claimant.recall()) || (await this.#claimTracked(exchange, claim, attempt, plain));

      const claimed = merge(claim, outcome.claimed, route, supply);
      attempt.handed = outcome.claimed.length === 0 ? claimed : claimed.filter((job) => holdings.find(job));
      if (alarm.isOn) return { ...outcome, claimed, nextAt: mayHaveMore(route) ? outcome.now : null };
      const hasNews = adopter.isBusy || catalog.queues.size > knownQueues || !this.#hasCollected;
      const isSure = claim.limit === 0 || !(hasNews || mayHaveMore(route) || this.#claimant.hasHeldBack);
      return { ...outcome, claimed, nextAt: isSure ? outcome.nextAt : outcome.now };
    } finally {
      // Nothing wakes this caller, so a consumer would only keep jobs from those who wait for them.
      if (!broker.isWatched) await supply.release();
    }
  }

  /** With nothing in hand it makes sure that nothing is on its way, because a drain ends on an empty claim. */
  async #gather(claim: Claim, route: Route, isWorker: boolean): Promise<number[]> {
    const { supply, adopter } = this.#broker;
    const plain = await supply.gather(claim, route, isWorker);
    if (plain.some((count) => count > 0)) return plain;
    const stirred = [...new Set(route.flat())].filter((source) => source.isStirred);
    if (isWorker && stirred.length > 0) await untilFirstJob(stirred);
    if (adopter.isBusy) await adopter.caughtUp();
    return stirred.some((source) => source.size > 0) ? supply.gather(claim, route, isWorker) : plain;
  }

  async #claimTracked(exchange: Exchange, claim: Claim, attempt: Attempt, plain: number[]): Promise<Outcome> {
    const { books, catalog, alarm } = this.#broker;
    const { observe = [] } = exchange;
    const [version, askedAt] = [books.version, performance.now()];
    const asked = attempt.request?.claim ?? this.#claimant.narrow(claim, plain);
    try {
      const outcome = await this.#ask({ ...exchange, claim: asked, observe: [...observe, NEWS_KEY] }, attempt);
      await catalog.catchUp(attempt.answer?.records ?? []);
      this.#claimant.learn(claim, asked, observe, outcome, version, askedAt);
      return outcome;
    } catch (error) {
      const recalled = alarm.isOn && attempt.plan.stored.length === 0 && this.#claimant.recall();
      if (!recalled || !attempt.request) throw error;
      // It may apply when the alarm ends. Meanwhile plain jobs go on, and later exchanges under another name.
      void this.#undoClaim(attempt.request);
      this.#name = randomUUID();
      attempt.request = attempt.answer = undefined;
      return recalled;
    }
  }

  async #ask(exchange: Exchange, attempt: Attempt): Promise<Outcome> {
    const { state, holdings, books } = this.#broker;
    const { stored } = attempt.plan;
    attempt.request ??= {
      ...exchange,
      sender: this.#name,
      changes: stored.map(({ change }) => holdings.translate(change)),
    };
    if (!attempt.answer || state.capabilities.replays) attempt.answer = await state.exchange(attempt.request);
    const { answer } = attempt;
    attempt.hasWritten = true;
    this.#broker.noteTime(answer.now);
    if (stored.length > 0) books.version++;
    const conflicts = new Set(answer.conflicts);
    stored.forEach(({ change }, index) => void holdings.settled(change, !conflicts.has(index)));
    return {
      ...answer,
      conflicts: answer.conflicts.map((index) => stored[index]?.index ?? index),
      records: answer.records.filter(({ key }) => key !== NEWS_KEY),
    };
  }

  /** Finds out what a claim took that nobody waits for any more, and puts it back. */
  async #undoClaim(request: Exchange): Promise<void> {
    const { state, books } = this.#broker;
    while (!this.#broker.isClosed) {
      try {
        const { claimed } = await state.exchange(request);
        return await books.update({ ids: claimed.map(({ id }) => id) }, ({ jobs }) =>
          [...jobs.values()]
            .filter(({ stamp }) => stamp === request.claim?.stamp)
            .map((from) => ({ move: [{ from, to: { ...from, state: "ready", owner: "", delay: 0 } }] })),
        );
      } catch {
        await sleep(RETRY_PAUSE, undefined, { ref: false });
      }
    }
  }
}

const mayHaveMore = (route: Route) =>
  route.some((sources) => sources.some((source) => source.size > 0 || source.isStirred));

/** Resolves when one of the queues has a job in hand, or all have been found empty. */
function untilFirstJob(sources: readonly Route[number][number][]): Promise<void> {
  return new Promise((resolve, reject) => {
    const fills = sources.map((source) => source.fill(1).then(() => source.size > 0 && resolve()));
    Promise.all(fills).then(() => resolve(), reject);
  });
}
