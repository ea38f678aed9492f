"""Internal. Finding a turn in what arrived, writing an email, SMTP and IMAP."""
