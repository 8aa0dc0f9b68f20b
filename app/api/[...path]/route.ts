export { handOver as GET, handOver as POST } from "@/lib/server/routes/bridge";
