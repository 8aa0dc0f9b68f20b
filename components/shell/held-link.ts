import { useRouter } from "next/navigation";
import { useEffect, useState } from "react";

/**
 * Following a link while the server is unreachable would end on an error page that never recovers. So the click is
 * held, and followed once the server is back. Returns whether a click is being held.
 */
export function useHeldLink(lost: boolean): boolean {
  const router = useRouter();
  const [held, setHeld] = useState<string | null>(null);

  useEffect(() => {
    if (!lost) return;
    const hold = (event: MouseEvent): void => {
      const link = event.target instanceof Element ? event.target.closest("a") : null;
      // Other sites, places on this page and downloads do not replace the page with one from the server.
      if (!link || link.origin !== location.origin || link.hash || link.hasAttribute("download")) return;
      event.preventDefault();
      setHeld(link.pathname + link.search);
    };
    document.addEventListener("click", hold, { capture: true });
    return () => document.removeEventListener("click", hold, { capture: true });
  }, [lost]);

  useEffect(() => {
    if (lost || held === null) return;
    setHeld(null);
    router.push(held);
  }, [lost, held, router]);

  return held !== null;
}
