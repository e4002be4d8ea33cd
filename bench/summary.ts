export interface Summary {
  median: number;
  min: number;
  max: number;
  samples: number[];
}

export function summarize(samples: number[]): Summary {
  const sorted = samples.toSorted((a, b) => a - b);
  const middle = sorted.slice(Math.ceil(sorted.length / 2) - 1, Math.floor(sorted.length / 2) + 1);
  const median = middle.reduce((sum, value) => sum + value) / middle.length;
  return { median, min: Math.min(...samples), max: Math.max(...samples), samples };
}

export function describe({ median, min, max, samples }: Summary): string {
  return `${median.toFixed(1)} (${min.toFixed(1)} to ${max.toFixed(1)}, n=${samples.length})`;
}
