import { route } from "@/lib/server/routes/route";

export const GET = route(() => new Response("ok\n"));
