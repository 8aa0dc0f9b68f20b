import { printable } from "@/lib/core/common/text";
import { newestMinor } from "@/lib/core/model/support";
import { formatMinor } from "@/lib/core/versions/kubernetes";
import { updateLifecycle } from "@/lib/storage/lifecycle/update";
import { EXIT } from "../exit-code";
import { today } from "../load-criteria";
import { print } from "../terminal";

export async function lifecycleUpdate({ from }: { from?: string }): Promise<number> {
  const { path, lifecycle } = await updateLifecycle({ from, today: today() });
  await print(
    `Saved the support dates and newest patches of ${lifecycle.asOf} to ${printable(path)}.\n` +
      `The newest Kubernetes release in them is ${formatMinor(newestMinor(lifecycle))}. A running dashboard uses them once restarted.\n`,
  );
  return EXIT.success;
}
