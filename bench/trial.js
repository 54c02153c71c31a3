import { fork } from "node:child_process";
import { once } from "node:events";

const LONGEST_TRIAL = 180_000;

/** Runs one scenario for one contender, each of its roles in a fresh process. */
export async function runTrial(scenario, { contender, storage, jobs, scale }) {
  const actors = [];
  const signal = AbortSignal.timeout(scenario.longestTrial ?? LONGEST_TRIAL);
  const spawn = async (overrides) => {
    const options = JSON.stringify({ contender, ...storage, feature: scenario.feature, ...overrides });
    const child = fork(new URL("actor.js", import.meta.url), [options], {
      stdio: ["ignore", 2, 2, "ipc"],
      execArgv: scenario.execArgv,
    });
    const exited = once(child, "exit");
    const died = exited.then(([code]) => Promise.reject(new Error(`${contender} exited with code ${code}.`)));
    const answer = async () => (await Promise.race([once(child, "message", { signal }), died]))[0].result;
    const actor = {
      ask(action, parameters) {
        child.send({ action, ...parameters });
        return answer();
      },
      async end() {
        if (child.connected) child.disconnect();
        const stuck = setTimeout(() => child.kill("SIGKILL"), 3000);
        await exited;
        clearTimeout(stuck);
      },
    };
    actors.push(actor);
    await answer();
    return actor;
  };
  try {
    return await scenario.run({ spawn, jobs, scale, url: storage.url });
  } finally {
    await Promise.all(actors.map((actor) => actor.end()));
  }
}
