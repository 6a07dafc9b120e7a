package engine

import "nell/learners/statement"

// BuildMentionIndex returns the statement view's mentions, or nil if the pass read no sentence.
func (p *Pass) BuildMentionIndex() *statement.MentionIndex {
	if p.statements == nil {
		return nil
	}
	return p.statements.BuildMentionIndex()
}
