/** Keeps a page that fails, or whose code an upgrade has replaced, from taking the navigation with it. */
import { CloudAlert } from 'lucide-react';
import { Component, type ReactNode } from 'react';
import { Button } from '../design/button.js';
import { Empty } from '../design/states.js';

export class ErrorBoundary extends Component<{ children: ReactNode }, { crashed: boolean }> {
  override state = { crashed: false };

  static getDerivedStateFromError() {
    return { crashed: true };
  }

  override render() {
    if (!this.state.crashed) return this.props.children;
    return (
      <div role="alert">
        <Empty
          icon={CloudAlert}
          title="This page could not be shown"
          action={<Button onClick={() => location.reload()}>Reload</Button>}
        >
          If Gatehouse was upgraded or unreachable a moment ago, a reload mends it.
        </Empty>
      </div>
    );
  }
}
