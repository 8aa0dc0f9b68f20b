/** The table that the benchmark prints. */
export class Report {
  private readonly lines = ["| Work | Measured | Limit | Holds |", "| --- | --- | --- | --- |"];
  holds = true;

  /** `unit` is a ratio's denominator, such as "W", or a unit of measure. */
  add(work: string, value: number, limit: number, unit: string, note?: string): void {
    const show = (figure: number): string =>
      `${figure >= 100 ? Math.round(figure) : Number(figure.toPrecision(3))} ${unit}`;
    const holds = value <= limit;
    this.holds &&= holds;
    const line = `| ${work} | ${show(value)}${note ? ` (${note})` : ""} | ${show(limit)} | ${holds ? "yes" : "NO"} |`;
    this.lines.push(line);
    console.error(line);
  }

  toString(): string {
    return this.lines.join("\n");
  }
}

export function ms(value: number): string {
  return value < 1000 ? `${Math.round(value)} ms` : `${(value / 1000).toFixed(1)} s`;
}
