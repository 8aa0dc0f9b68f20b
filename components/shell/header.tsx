import { LogOut } from "lucide-react";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { useFleet } from "@/components/data/fleet";
import { ADVISORIES_PATH } from "@/components/history/history-views";
import { SkipLink } from "@/components/inventory/skip-link";
import { Button } from "@/components/ui/button";
import { PageLink } from "@/components/ui/links";
import { Logo } from "@/components/ui/logo";
import { ClusterPicker } from "./cluster-picker";

/** How many clusters each screen is about. */
const SCREENS = [
  { path: "/", title: "Inventory", about: "any" },
  { path: "/addons", title: "Add-ons", about: "any" },
  { path: "/readiness", title: "Readiness", about: "one" },
  { path: "/rollout", title: "Rollout", about: "one" },
  { path: "/history", title: "History", about: "one" },
  { path: "/fleet", title: "Fleet", about: "all" },
  { path: "/import", title: "Import", about: "all" },
] as const;

export function Header({ signedIn }: { signedIn: boolean }): ReactNode {
  const pathname = usePathname();
  const { connection } = useFleet();
  const screen = SCREENS.find(({ path }) => path === pathname || pathname.startsWith(`${path}/`));
  // Unlike the rest of History, advisories are asked about across the fleet.
  const about = pathname === ADVISORIES_PATH ? "any" : (screen?.about ?? "all");
  return (
    <header className="border-b bg-surface print:hidden">
      {pathname === "/" && <SkipLink />}
      <div className="mx-auto flex max-w-[1800px] flex-wrap items-center gap-x-3 px-3 sm:px-5 md:gap-x-6">
        <PageLink to="/" className="flex h-12 items-center gap-2 text-[15px] font-semibold tracking-tight">
          <Logo />
          Skewboard
        </PageLink>
        <nav
          aria-label="Screens"
          className="flex justify-between gap-1 max-md:order-last max-md:w-full max-[30rem]:text-xs md:gap-4 lg:gap-5"
        >
          {SCREENS.map(({ path, title }) => (
            <PageLink
              key={path}
              to={path}
              aria-current={path === screen?.path ? "page" : undefined}
              className="-mb-px flex h-10 items-center border-b-2 border-transparent font-medium text-muted hover:text-ink aria-[current]:border-accent aria-[current]:text-ink md:h-12"
            >
              {title}
            </PageLink>
          ))}
        </nav>
        <div className="flex min-w-0 flex-1 items-center justify-end gap-2.5">
          {about !== "all" && <ClusterPicker single={about === "one"} />}
          {signedIn && (
            <form method="post" action="/sign-out" className="flex">
              <Button type="submit" icon={LogOut} title="Sign out" disabled={connection === "lost"}>
                <span className="max-xl:sr-only">Sign out</span>
              </Button>
            </form>
          )}
        </div>
      </div>
    </header>
  );
}
