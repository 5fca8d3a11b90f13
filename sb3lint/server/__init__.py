"""The language server. It needs the extra `sb3lint[server]`."""
