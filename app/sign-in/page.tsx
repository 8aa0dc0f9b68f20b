import type { Metadata } from "next";
import type { ReactNode } from "react";
import { LonePanel } from "@/components/ui/lone-panel";
import { Notice } from "@/components/ui/notice";

export const metadata: Metadata = { title: "Sign in" };

/** The form is answered by the gate in front of Next, and needs no script. */
export default async function SignIn({
  searchParams,
}: {
  searchParams: Promise<Record<string, string | string[] | undefined>>;
}): Promise<ReactNode> {
  const { next, failed } = await searchParams;
  return (
    <LonePanel title="Sign in to Skewboard">
      {failed && (
        <Notice
          tone="bad"
          title={failed === "limited" ? "Too many wrong tokens. Wait a minute." : "That is not the token."}
        />
      )}
      <form method="post" action="/sign-in" className="grid gap-3">
        <input type="hidden" name="next" value={typeof next === "string" ? next : "/"} />
        <label className="grid gap-1.5">
          <span className="caption">Access token</span>
          <input
            // biome-ignore lint/a11y/noAutofocus: it is the only field, and a wrong token loads the page again.
            autoFocus
            name="token"
            type="password"
            required
            autoComplete="current-password"
            className="control w-full"
          />
        </label>
        <button type="submit" className="control primary justify-center">
          Sign in
        </button>
      </form>
      <p className="text-muted">Whoever runs this server set it as SKEWBOARD_TOKEN.</p>
    </LonePanel>
  );
}
