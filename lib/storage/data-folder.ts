import os from "node:os";
import path from "node:path";

export type Env = Readonly<Record<string, string | undefined>>;

/** Where Skewboard keeps what it stores for a user. */
export function dataFolder(env: Env, platform: NodeJS.Platform = process.platform): string {
  return path.resolve(env.SKEWBOARD_DATA_DIR || path.join(dataHome(env, platform), "skewboard"));
}

function dataHome(env: Env, platform: NodeJS.Platform): string {
  // The XDG specification says to ignore a relative path.
  if (env.XDG_DATA_HOME && path.isAbsolute(env.XDG_DATA_HOME)) return env.XDG_DATA_HOME;
  const home = env.HOME || os.homedir();
  if (platform === "win32") return env.LOCALAPPDATA || path.join(home, "AppData", "Local");
  return platform === "darwin" ? path.join(home, "Library", "Application Support") : path.join(home, ".local", "share");
}
