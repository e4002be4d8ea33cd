import type { NextConfig } from 'next';

process.env.NEXT_TELEMETRY_DISABLED = '1';

const config: NextConfig = {
  output: 'export',
  trailingSlash: true,
  transpilePackages: ['@watch-and-learn/contracts', 'geist'],
  // `npm run check` checks the types.
  typescript: { ignoreBuildErrors: true },
  allowedDevOrigins: ['127.0.0.1'],
  // With these on, Next writes an AGENTS.md here and looks for upgrades as it builds.
  agentRules: false,
  experimental: { agentUpgrade: false },
  devIndicators: false,
};

export default config;
