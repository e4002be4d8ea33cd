import type { NextConfig } from 'next';

process.env.NEXT_TELEMETRY_DISABLED = '1';

const config: NextConfig = {
  output: 'export',
  trailingSlash: true,
  transpilePackages: ['@watch-and-learn/contracts', 'geist'],
  // `npm run check` checks the types.
  typescript: { ignoreBuildErrors: true },
  allowedDevOrigins: ['127.0.0.1'],
  agentRules: false,
  devIndicators: false,
};

export default config;
