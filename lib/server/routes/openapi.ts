import * as z from "zod";
import { problemSchema } from "@/lib/core/common/problem-schema";
import { FIXED_KEYS } from "@/lib/core/inventory/key-names";
import manifest from "@/package.json";
import type { Route, RouteDocs } from "./route";
import { ROUTES } from "./table";

/** Zod's "input" form lets an object have more fields than it lists, so that later releases can add some. */
function jsonSchemaOf(schema: z.ZodType): z.core.JSONSchema.BaseSchema {
  const { $schema: _, ...rest } = z.toJSONSchema(schema, { io: "input" });
  return rest;
}

function parametersOf(schema: z.ZodObject): object[] {
  return Object.entries(jsonSchemaOf(schema).properties ?? {}).map(([name, property]) => {
    const { description, ...rest } = typeof property === "object" ? property : {};
    return { name, in: "query", description, schema: rest };
  });
}

const FILTERS = FIXED_KEYS.map((name) => ({
  name,
  in: "query",
  description: "A filter: repeats mean or, and an empty value means none",
  schema: { type: "array", items: { type: "string" } },
}));

const ERROR = ["Error", z.object({ error: problemSchema })] as const;

function jsonContent(name: string): object {
  return { "application/json": { schema: { $ref: `#/components/schemas/${name}` } } };
}

function operationOf({ summary, parameters, filters, json, text, status = 200, takesFile, open }: RouteDocs): object {
  const texts = [text ?? []].flat().map((type) => [type, { schema: { type: "string" } }]);
  const content = { ...(json && jsonContent(json[0])), ...Object.fromEntries(texts) };
  return {
    summary,
    parameters: [...(parameters ? parametersOf(parameters) : []), ...(filters ? FILTERS : [])],
    responses: {
      [status]: { description: summary, content },
      default: { description: "An error", content: jsonContent(ERROR[0]) },
    },
    ...(takesFile && { requestBody: { required: true, content: { "application/octet-stream": {} } } }),
    ...(open && { security: [] }),
  };
}

/** The public routes, from the schemas that they read and answer with. */
export function openApiDocument(): { paths: Record<string, object> } & Record<string, unknown> {
  const routes = Object.entries<Route>(ROUTES).flatMap(([key, { docs }]) => (docs ? { key, docs } : []));
  const schemas = [...routes.flatMap(({ docs }) => (docs.json ? [docs.json] : [])), ERROR];
  return {
    openapi: "3.1.0",
    info: {
      title: "Skewboard",
      version: manifest.version,
      description: "Besides the listed filters, label:KEY filters by any label.",
      license: { name: "MIT", identifier: "MIT" },
    },
    security: [{}, { token: [] }],
    paths: Object.fromEntries(
      routes.map(({ key, docs }) => {
        const [method = "", path] = key.split(" ");
        return [path, { [method.toLowerCase()]: operationOf(docs) }];
      }),
    ),
    components: {
      schemas: Object.fromEntries(schemas.map(([name, schema]) => [name, jsonSchemaOf(schema)])),
      securitySchemes: { token: { type: "http", scheme: "bearer" } },
    },
  };
}
