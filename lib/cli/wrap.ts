const WIDTH_OF_A_PIPE = 100;

export function widthOf(stream: NodeJS.WriteStream): number {
  return (stream.isTTY && stream.columns) || WIDTH_OF_A_PIPE;
}

/** Breaks at spaces only, so that a long name or URL stays whole and can be copied. */
export function wrapped(text: string, width: number): string[] {
  const lines: string[] = [];
  for (const word of text.split(" ")) {
    const last = lines.at(-1);
    if (last !== undefined && last.length + 1 + word.length <= width) lines[lines.length - 1] = `${last} ${word}`;
    else lines.push(word);
  }
  return lines;
}
