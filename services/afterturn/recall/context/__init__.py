"""From scored facts and passages to the text for a prompt. No database and no RPC."""
