"""The decorators, the registry and the contract that each plugin meets."""
