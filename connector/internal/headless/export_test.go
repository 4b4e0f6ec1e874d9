package headless

import "time"

// SetTimes shortens how long the browser and a kept sandbox wait.
func (p *Pool) SetTimes(idle, keep time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idleTime, p.keepTime = idle, keep
}

// Token is what the run's browser calls the connector with.
func (r *Result) Token() string { return r.job.connection.Token }

// Address is where the panel finds the connector.
func (p *Panel) Address() string { return p.job.connection.Address }

func (p *Pool) SetRunsInALife(runs int) { p.lifeRuns = runs }
