import { errorMessage } from "../errors.ts";

/** The key in an environment variable, where one is named. A key on the command line would be seen by other users. */
export function keyFrom(variable: string | undefined): string | undefined {
  if (variable && !process.env[variable]) throw new Error(`the environment variable ${variable} holds no key`);
  return variable && process.env[variable];
}

/** A service's error, cut short. Some services quote the key back in it. */
export function messageWithoutKey(error: unknown, key: string | undefined): string {
  return (key ? errorMessage(error).replaceAll(key, "[key]") : errorMessage(error)).slice(0, 300);
}
