import type { PlanContext } from "@/lib/core/model/playbook";
import { BOOT_ID_FILE, readBootId } from "./script";

/**
 * Defines the shell function `on_node`, which runs a command on `$node`. Users without SSH need to edit only this line.
 */
export const DEFINE_ON_NODE: readonly string[] = [
  "# on_node reaches each node by its name over SSH. Edit it if yours are reached another way.",
  'on_node() { ssh -t "SSH_USER@$node" "$1"; }',
];

/** Variables in `command` are expanded before it is sent. */
export function onNode(command: string): string {
  return `on_node "${command}"`;
}

/**
 * Lines that check, by its boot ID, that SSH reaches the right machine. Another cluster may have a node of the same
 * name.
 */
export function proveMachine(context: PlanContext): string[] {
  return [
    `boot=$(${readBootId(context)})`,
    `${onNode(`grep -qFx '$boot' ${BOOT_ID_FILE}`)} || stop "SSH failed, or reached another machine than this cluster's $node."`,
  ];
}
