import { adapterFromUrl, redactorFor } from "../app/adapter-url.ts";
import type { Config } from "../app/config.ts";
import { ConfigurationError, messageOf } from "../errors.ts";
import { parseNamespace } from "../input/names.ts";
import { Backend } from "../store/backend.ts";
import { Channel } from "../store/channel.ts";
import { MoveError } from "./errors.ts";
import type { Shore } from "./ferry.ts";

export interface Target extends Shore {
  readonly namespace: string;
}

/** Connects to the backend that the URL names, and brings its storage up to date as the app would. */
export async function openTarget(config: Config, url: unknown, typed: unknown, folder: string): Promise<Target> {
  if ((typed ?? config.namespace) === undefined && !config.address && config.adapter.capabilities.multiProcess) {
    throw new ConfigurationError(
      `The app is configured with an adapter, whose namespace cannot be seen. Name the target's with --namespace. The default one is "jobwright".`,
    );
  }
  const namespace = parseNamespace(typed ?? config.namespace);
  let backend: Backend | undefined;
  try {
    const { adapter } = adapterFromUrl(url, namespace, folder);
    backend = new Backend({ adapter, migrate: config.migrate, timeout: config.timeout, redact: redactorFor(url) });
    if (!adapter.capabilities.multiProcess) {
      throw new ConfigurationError("It lives in this process only, so the jobs would be lost. Name one that lasts.");
    }
    await backend.learnTime();
    return { backend, channel: new Channel(backend), namespace };
  } catch (error) {
    await backend?.close();
    throw new MoveError(`The target cannot be used. ${messageOf(error)}`);
  }
}
