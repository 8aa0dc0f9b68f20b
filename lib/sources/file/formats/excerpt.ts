import { formatNumber } from "@/lib/core/common/text";
import { MIB, MOST_OBJECT_SIZE, MOST_VALUES } from "../limits";
import type { Line } from "../lines";
import { overLimit, type Place } from "../refusals";

const ONE_BY_ONE = "Bring kubectl's list as it is: its items are read one by one.";

/** Text gathered from a file to be parsed in one piece. As a `Place`, it points to its first line. */
export class Excerpt implements Place {
  readonly file: string;
  readonly number: number;
  private readonly texts: string[] = [];
  private readonly numbers: Place["number"][] = [];
  private size = 0;
  private values = 0;

  constructor({ file, number }: Line) {
    this.file = file;
    this.number = number;
  }

  add(text: string, { number }: Place): void {
    this.size += text.length + 1;
    if (this.size > MOST_OBJECT_SIZE) {
      const cause = `the object that starts here is larger than the limit of ${MOST_OBJECT_SIZE / MIB} MiB.`;
      throw overLimit(this, cause, ONE_BY_ONE);
    }
    this.texts.push(text);
    this.numbers.push(number);
  }

  /** Called for each comma and opening bracket, as an estimate of the number of values. */
  countValue(): void {
    if (++this.values <= MOST_VALUES) return;
    const cause = `the object that starts here holds more values than the limit of ${formatNumber(MOST_VALUES)}.`;
    throw overLimit(this, cause, ONE_BY_ONE);
  }

  append(other: Excerpt): void {
    for (const [index, text] of other.texts.entries())
      this.add(text, { file: other.file, number: other.numbers[index] });
  }

  text(): string {
    return this.texts.join("\n");
  }

  /** Where a line of `text()`, counted from 1, is in the file. */
  placeOf(line: number): Place {
    return { file: this.file, number: this.numbers[line - 1] ?? this.numbers.at(-1) };
  }
}
