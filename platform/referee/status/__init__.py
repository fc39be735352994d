"""The administrator's view of the server: queues, processes and the services behind them."""
