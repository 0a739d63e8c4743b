/** The key in an environment variable, where one is named. A key on the command line would be seen by other users. */
export function keyFrom(variable: string | undefined): string | undefined {
  if (variable && !process.env[variable]) throw new Error(`the environment variable ${variable} holds no key`);
  return variable && process.env[variable];
}
